"""Forms of a credential, and texts that only look like one. They are model-labelled.

One form a line; ⏎ is a line break inside a form. masking.py fills the «SLOTS».
"""


def _lines(text):
    return [line.replace("⏎", "\n") for line in text.strip().splitlines()]


CREDENTIALS = _lines(r"""
{"SecretAccessKey": "«KEY»"}
{"clientSecret":"«KEY»","clientId":"web"}
const stripeApiKey = '«KEY»';
privateKey: «KEY»
Endpoint=sb://bus.invalid/;SharedAccessKeyName=root;SharedAccessKey=«KEY»
Server=db;User Id=sa;Password=«PASS»;Encrypt=true
Server=db;Uid=sa;Pwd=«PASS»;
API key: «KEY»
password      = "«PASS»"
- name: DB_PASSWORD⏎  value: «PASS»
{"name": "API_TOKEN", "value": "«KEY»"}
password:⏎  «PASS»
secret: >-⏎  «KEY»
const token =⏎  "«KEY»";
os.environ["API_TOKEN"] = "«KEY»"
os.getenv("DB_PASSWORD", "«PASS»")
define('DB_PASSWORD', '«PASS»');
process.env.JWT_SECRET || '«KEY»'
password: `«PASS»`
**Password:** «PASS»
- **API key**: `«KEY»`
| password | «PASS» |
auth: { user: "bob", pass: "«PASS»" }
curl https://x.invalid \⏎  -H 'Accept: text/plain' \⏎  -u bob:«PASS»
curl --user 'bob:«PASS»' https://x.invalid
curl -H "X-Api-Key: «KEY»" https://x.invalid
curl -H "PRIVATE-TOKEN: «KEY»" https://x.invalid
Authorization: «KEY»
"Authorization": "Token «KEY»"
smtp://bob@example.invalid:«PASS»@smtp.example.invalid:587
redis://:«PASS»@cache.invalid:6379/0
app:«PASS»@tcp(db:3306)/shop
https://x.invalid/v1?api_key=«KEY»&page=2
CREATE USER bob WITH PASSWORD '«PASS»';
CREATE USER 'bob'@'%' IDENTIFIED BY '«PASS»';
<password>«PASS»</password>
<add key="ApiKey" value="«KEY»" />
<key>API_SECRET</key>⏎<string>«KEY»</string>
<db user="sa" password="«PASS»"/>
sqlcmd -S db -U sa -P «PASS»
mysql -h db \⏎  -uroot -p«PASS» shop
sshpass -p '«PASS»' ssh deploy@host
echo «PASS» | docker login -u ci --password-stdin
ldapsearch -x -D cn=admin -w «PASS»
htpasswd -bc users bob «PASS»
keytool -list -storepass «PASS»
deploy --api-key «KEY» --verbose
deploy --db-password=«PASS»
gh secret set DEPLOY --body "«KEY»"
machine files.example login ci password «PASS»
requirepass «PASS»
ENV DB_PASSWORD «PASS»
PGPASSWORD=«PASS» psql -h db
SMTP_PASS=«PASS»
DB_PASSWORD=${DB_PASSWORD:-«PASS»}
SECRET_KEY_BASE=«KEY»
APP_KEY=base64:«KEY»
MAILGUN_KEY=«KEY»
spring.datasource.password=«PASS»
password: str = "«PASS»"
dbPassword := "«PASS»"
'password' => '«PASS»',
ds.setPassword("«PASS»");
if password == "«PASS»":
requests.get(url, auth=("bob", "«PASS»"))
{\"password\": \"«PASS»\"}
"auth": "«KEY»"
client-key-data: «KEY»
the password is «PASS»
The password for the staging database is «PASS».
my api key is «KEY», please use it
Datenbank Passwort: «PASS»
数据库 password：«PASS»
密码是«PASS»
пароль: «PASS»
use gsk_«RAND40» for it
shpat_«RAND40»
123456789:AA«RAND40»
https://store.invalid/a?sv=2024&sig=«RAND40»
""")

LOOK_ALIKES = _lines(r"""
Set PASSWORD_MIN_LENGTH=128
fetch must use credentials: 'include'
docker run --name mysql -p3307:3306 mysql:8
docker run --name mongo -p 27017:27017 mongo
mysql -u root -p shop
		Pwd: homeDirWindows,
t.AbsolutePWD = tmpl.AbsolutePWD
PWD=/home/dev/project
?api_key=<YOUR_API_KEY>
API_KEY=your-api-key-here
OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx
token: ${{ secrets.GITHUB_TOKEN }}
password: "{{ vault_password }}"
password: string;
password: Optional[str] = None
password = request.form["password"]
password = getpass()
self.password = password
connect(user=user, password=password)
const token = await getToken(user);
apiKey: process.env.API_KEY,
apiKey: config.apiKey
accessToken: accessToken,
"password": "Password"
password: "Password must be at least 8 characters"
PASSWORD_FIELD = "password"
passwordResetUrl: https://x.invalid/reset
secretName: db-credentials
secretKeyRef:⏎  name: db⏎  key: password
password:⏎  type: string
password:⏎username: bob2024
max_tokens: 4096
token_count = 1234567
TOKEN_TTL=3600
token_type: Bearer
nextPageToken: «SHA»
cache_key = "«SHA»"
Idempotency-Key: «UUID»
key: «UUID»
key={item.id}
public_key: «SHA»
--- PASS: TestLogin2FA (0.01s)
**PASS: `lstatSync`** is imported
All 42 tests pass: unit and e2e
bypass: level2cache
Author: dev2024
auth: required
The password is hashed with argon2id.
Hash the password with bcrypt, never SHA-256.
Password: see the vault
The token is refreshed every 15min.
Fix the token refresh in «SHA»
cat /etc/passwd | grep user1000
docker login -u ci --password-stdin
pass the --password flag
mkdir -p build && curl -s https://x.invalid
git add -p; docker run -u 1000:1000 app
postgres://user:password@localhost/db
postgres://app:${DB_PASSWORD}@db/shop
https://registry.invalid/@scope/name@1.2.3
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
Authorization: Basic authentication is off
apiKey: 'test-key-123'
password=********
if key.startswith("-----BEGIN RSA PRIVATE KEY-----"): load(key)
fn load() -> PKey<Private> {
ssh -i <private key> host
secret: false
""")

LATER_CREDENTIALS = []
LATER_LOOK_ALIKES = []
