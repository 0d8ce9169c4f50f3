"""Forms of a credential, and texts that only look like one.

They are model-labelled, and the rules were fitted to them.
One form a line; ⏎ is a line break inside a form. masking.py fills the «SLOTS».
"""


def lines(text):
    return [line.replace("⏎", "\n") for line in text.strip().splitlines()]


CREDENTIALS = lines(r"""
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
resource "aws_db_instance" "main" {⏎  master_password = "«PASS»"⏎}
variable "db_password" {⏎  default = "«PASS»"⏎}
kubectl create secret generic db --from-literal=password=«PASS»
helm install db chart --set auth.rootPassword=«PASS»
docker run -e "MYSQL_ROOT_PASSWORD=«PASS»" mysql
$env:AZURE_CLIENT_SECRET = "«KEY»"
set NPM_TOKEN=«KEY»
set -x GITEA_TOKEN «KEY»
[default]⏎aws_session_token=«KEY»
psk="«PASS»"
PresharedKey = «KEY»
private static final String API_SECRET = "«KEY»";
let apiToken: &str = "«KEY»";
val signingSecret = "«KEY»"
#define WIFI_PASSWORD "«PASS»"
config :app, secret_key_base: "«KEY»"
headers.set("x-auth-token", "«KEY»")
req.Header.Add("Authorization", "Bearer «KEY»")
new NetworkCredential("svc", "«PASS»")
DriverManager.getConnection(url, "app", "«PASS»")
jdbc:postgresql://db/shop?user=app&password=«PASS»&ssl=true
host=db user=app password=«PASS» sslmode=require
mongodb+srv://app:«PASS»@cluster.invalid/shop
git clone https://oauth2:«PASS»@git.invalid/a/b.git
ALTER ROLE app ENCRYPTED PASSWORD '«PASS»' VALID UNTIL 'infinity';
<wsse:Password Type="PasswordText">«PASS»</wsse:Password>
<property name="connection.password">«PASS»</property>
<clientSecret>⏎  «KEY»⏎</clientSecret>
Username: admin⏎Password: «PASS»⏎Port: 22
* Admin password - `«PASS»`
Token:⏎```⏎«KEY»⏎```
wget --http-user=bob --http-password=«PASS» https://x.invalid
az login --service-principal -u app -p «PASS» --tenant t
kubeadm join 10.0.0.1:6443 --token «KEY»
vault login token=«KEY»
redis-cli -h cache \⏎  -a «PASS» ping
unzip -P «PASS» backup.zip
grant_type=refresh_token&refresh_token=«KEY»&client_id=web
Ocp-Apim-Subscription-Key: «KEY»
{'user': 'bob', 'passwd': '«PASS»'}
+  webhookSecret: '«KEY»',
    12→  encryption_key: «KEY»
log in as admin with password «PASS» and open the settings
I changed the root password to «PASS» yesterday
here is the token: «KEY»
mot de passe : «PASS»
contraseña: «PASS»
パスワード：«PASS»
SENTRY_DSN=https://«RAND40»@errors.invalid/42
//registry.invalid/:_authToken=«KEY»
services:⏎  db:⏎    environment:⏎      - POSTGRES_PASSWORD=«PASS»
ansible_become_pass: «PASS»
grafana.adminPassword: '«PASS»'
[smtp]⏎user = mailer⏎password = «PASS»
rpcpassword=«PASS»
storePassword '«PASS»'
sasl.jaas.config=PlainLoginModule required username="app" password="«PASS»";
java -Djavax.net.ssl.keyStorePassword=«PASS» -jar app.jar
terraform apply -var 'cloudflare_api_token=«KEY»'
heroku config:set SESSION_SECRET=«KEY»
git config --global github.token «KEY»
echo "DATADOG_API_KEY=«KEY»" >> .env
export TF_VAR_admin_password='«PASS»'
AZURE_DEVOPS_PAT=«KEY»
DefaultEndpointsProtocol=https;AccountName=logs;AccountKey=«KEY»;EndpointSuffix=x.invalid
amqps://worker:«PASS»@mq.invalid:5671/vhost
pip install --index-url https://ci:«PASS»@packages.invalid/simple tool
curl -d '{"username":"bob","password":"«PASS»"}' https://x.invalid/login
curl -F "token=«KEY»" https://x.invalid/trigger
> x-amz-security-token: «KEY»
Proxy-Authorization: Basic «RAND40»
Cookie: theme=dark; sessionid=«KEY»
client = Client(api_key="«KEY»", timeout=30)
openai.api_key = '«KEY»'
smtp.login("me@example.invalid", "«PASS»")
app.config['SECRET_KEY'] = '«KEY»'
$db_pass = "«PASS»";
$config['encryption_key'] = '«KEY»';
ENV['TWILIO_AUTH_TOKEN'] ||= '«KEY»'
Password:     "«PASS»",
viper.SetDefault("jwt.secret", "«KEY»")
props.put("password", "«PASS»");
.password("«PASS»")
localStorage.setItem('accessToken', '«KEY»')
jwt.sign(payload, "«KEY»")
<string name="maps_api_key">«KEY»</string>
<input type="hidden" name="api_token" value="«KEY»">
CREATE LOGIN app WITH PASSWORD = N'«PASS»';
GRANT ALL ON shop.* TO app IDENTIFIED BY "«PASS»";
{⏎  "ParameterKey": "DBPassword",⏎  "ParameterValue": "«PASS»"⏎}
aws rds create-db-instance \⏎  --master-user-password «PASS» \⏎  --engine postgres
mongodump -u backup -p «PASS» --db shop
openssl pkcs12 -export -passout pass:«PASS»
gpg --batch --passphrase «PASS» -d file.gpg
1. **Client secret**: «KEY»
| `API_TOKEN` | `«KEY»` |
Wifi password (guest): «PASS»
Your temporary password is: «PASS»
user admin, pw: «PASS»
Senha: «PASS»
mysql -h db -u root --password «PASS» shop
mysqldump -uroot -p'«PASS»' shop > dump.sql
PGPASSWORD=«PASS» psql -h db -U app
psql "host=db user=app password=«PASS» sslmode=require"
jdbc:postgresql://db:5432/shop?user=app&password=«PASS»
Server=db;User Id=sa;Pwd=«PASS»;Encrypt=true
ALTER ROLE app WITH ENCRYPTED PASSWORD '«PASS»';
SET PASSWORD FOR 'app'@'%' = '«PASS»';
db.createUser({ user: "app", pwd: "«PASS»" })
AUTH default «RAND40»
<add key="ApiKey" value="«KEY»" />
<property name="hibernate.connection.password">«PASS»</property>
<property name="password" value="«PASS»"/>
<Password>⏎  «PASS»⏎</Password>
<wsse:Password Type="PasswordText">«PASS»</wsse:Password>
const dbPassword: string = '«PASS»';
val clientSecret = "«KEY»"
let apiKey: String = "«KEY»"
private static final String AUTH_TOKEN =⏎    "«KEY»";
#define WIFI_PASSWORD "«PASS»"
define('DB_PASSWORD', '«PASS»');
:password => "«PASS»"
headers = {"X-Api-Key": "«KEY»"}
req.Header.Set("X-Auth-Token", "«KEY»")
curl -H 'PRIVATE-TOKEN: «KEY»' https://x.invalid
wget --http-password=«PASS» https://x.invalid
kubectl create secret generic db --from-literal=password=«PASS»
docker run -e MYSQL_ROOT_PASSWORD=«PASS» mysql
$env:API_KEY = "«KEY»"
set -x OPENAI_API_KEY «KEY»
npm config set //registry.invalid/:_authToken «KEY»
"auth": "«RAND40»"
client-key-data: «RAND40»
creds = "«KEY»"
DB_CREDS=app:«PASS»
SENTRY_DSN=https://«RAND40»@o1.ingest.invalid/2
the staging password is «PASS», don't share it
use this API key: «KEY»
login with admin / password «PASS»
Here is the token⏎«KEY»
API token:⏎⏎«KEY»
### Password⏎⏎`«PASS»`
| user | password |⏎|---|---|⏎| admin | «PASS» |
user,password⏎admin,«PASS»
__Password__: «PASS»
*Token:* «KEY»
<b>Password:</b> «PASS»
Password	«PASS»
password:⏎  «PASS»
variable "db_password" {⏎  type    = string⏎  default = "«PASS»"⏎}
keytool -list -keystore a.jks -storepass «PASS»
vault login «KEY»
az login --service-principal -u app -p «KEY» --tenant t
smtp_pass ?= «PASS»
SECRET_KEY_BASE=«KEY»
AUTH_SALT='«KEY»'
mysql --user=root \⏎  --password=«PASS»
{\"password\": \"«PASS»\"}
password%3D«RAND40»%26user
PASSWORD.........: «PASS»
Password -> «PASS»
db:5432:shop:app:«PASS» # .pgpass
sqlplus scott/«PASS»@db
net use Z: \\srv\share /user:bob «PASS»
os.getenv("JWT_SECRET", "«KEY»")
conn.setPassword("«PASS»");
HTTPBasicAuth("bob", "«PASS»")
createHmac('sha256', '«KEY»')
new Stripe("«KEY»")
PresharedKey = «KEY»
Ocp-Apim-Subscription-Key: «KEY»
REDIS_PASSWORD="«PASS»"
spring.datasource.password=«PASS»
  mailPassword: «PASS»
{"db": {"user": "app", "passwd": "«PASS»"}}
"refreshToken"   :   "«KEY»",
webhookSecret: '«KEY»',
ALGOLIA_ADMIN_KEY       = «KEY»
self.api_secret = "«KEY»"
var signingKey = []byte("«KEY»")
static let appSecret = "«KEY»"
my $password = '«PASS»';
config :app, Repo, password: "«PASS»"
(def api-token "«KEY»")
psycopg2.connect(host="db", user="app", password="«PASS»")
boto3.client("s3", aws_secret_access_key="«RAND40»")
env:⏎  - name: "SMTP_PASSWORD"⏎    value: "«PASS»"
stringData:⏎  admin-password: «PASS»
"clientSecret":⏎    "«KEY»"
bindPassword: >-⏎  «PASS»
ENV NPM_TOKEN=«KEY»
docker build --build-arg GIT_TOKEN=«KEY» .
helm install db chart \⏎  --set auth.rootPassword=«PASS» \⏎  --wait
curl -X POST https://x.invalid/v1 \⏎  -H "x-api-key: «KEY»"
curl --user deploy:«PASS» ftp://files.invalid/
redis-cli -h cache -a «PASS» ping
sshpass -p '«PASS»' scp a.tar host:
twine upload -u __token__ -p «KEY» dist/*
influx write --token «KEY» --bucket logs
mvn deploy -Dgpg.passphrase=«PASS»
git clone https://bob:«PASS»@git.invalid/shop.git
mongodb+srv://app:«PASS»@cluster0.invalid/shop
https://api.invalid/v2/items?access_token=«KEY»&page=2
grant_type=client_credentials&client_secret=«KEY»
Data Source=db;User ID=app;Password=«PASS»;
ALTER USER 'root'@'localhost' IDENTIFIED BY '«PASS»';
create role reader login password '«PASS»';
UPDATE settings SET api_key = '«KEY»' WHERE id = 1;
INSERT INTO users (name, password) VALUES ('bob', '«PASS»');
<server><username>ci</username><password>«PASS»</password></server>
<user username="tomcat" password="«PASS»" roles="admin"/>
<key>APIToken</key>⏎<string>«KEY»</string>
<entry key="ldap.password">«PASS»</entry>
- **DB password**: `«PASS»`
> Admin password: «PASS»
| Service | API key |⏎| --- | --- |⏎| maps | «KEY» |
Username: admin⏎Password: «PASS»
I set the root password to «PASS» for now
my token is «KEY» can you try it
the key for the staging API is «KEY»
Mot de passe : «PASS»
2026-03-02 10:00:01 DEBUG login user=bob password=«PASS» ok
Config{Host:db Password:«PASS» Port:5432}
{'Authorization': 'Token «RAND40»'}
+SLACK_SIGNING_SECRET=«KEY»
.env:12:MAILGUN_API_KEY=«KEY»
# old_password = «PASS»
wpa_passphrase=«PASS»
<password>«PASS»</password> <!-- staging -->
await page.fill('#password', '«PASS»');
expect(headers['x-access-token']).toBe('«KEY»')
""")

LOOK_ALIKES = lines(r"""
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
password_reset_timeout = 259200
PASSWORD_HASHERS = ["argon2"]
BCRYPT_PASSWORD_ROUNDS=12
PasswordAuthentication no
password_encryption = scram-sha-256
ALLOW_EMPTY_PASSWORD=yes
minPasswordLength: 12
showPassword: false,
const [password, setPassword] = useState("");
<input type="password" name="password" autocomplete="current-password">
<label for="password">Password</label>
password = models.CharField(max_length=128)
password: z.string().min(8),
Password string `json:"password"`
pub password: SecretString,
def login(username: str, password: str) -> Token:
password VARCHAR(255) NOT NULL,
UPDATE users SET password = $1 WHERE id = $2
UPDATE users SET password = :password
:param password: the user's password
FATAL: password authentication failed for user "app"
Enter password:⏎ERROR 1045 (28000): Access denied
[sudo] password for dev:⏎Sorry, try again.
Forgot password? Click here
The password must have 12+ characters.
Password reset emails go through SES since 2024.
We rotate the password every 90 days.
the password is stored in 1Password
export PGPASSWORD="$(cat /run/secrets/db)"
password: !vault |
password: <%= ENV["DB_PASSWORD"] %>
password = var.db_password
SyntaxError: Unexpected token '<'
Unexpected token: punc ())
token = tokens[i + 1]
token := lexer.Next()
{ token: "keyword.operator" }
"input_tokens": 15234
eos_token = "</s>"
pad_token_id: 50256
id-token: write
persist-credentials: false
Access-Control-Allow-Credentials: true
GOOGLE_APPLICATION_CREDENTIALS=./service-account.json
credential.helper=osxkeychain
token_endpoint: https://x.invalid/oauth2/token
csrf_token = generate_csrf()
secrets: inherit
secret_id = "prod/db/main"
existingSecret: "postgres-auth"
kind: Secret⏎metadata:⏎  name: app
SECRET_KEY = os.environ["SECRET_KEY"]
ssh_private_key: ~/.ssh/id_ed25519
KeyError: 'user_id'
PRIMARY KEY (id, created_at)
queryKey: ["users", id]
key: v2-deps-{{ checksum "yarn.lock" }}
Key: "uploads/2024/report-final.pdf"
ssh-keygen -t ed25519 -f deploy_key
apiKeyHeader: "X-Api-Key"
API key: not set
Auth: OAuth2 with PKCE
auth = "github"
first pass: 120ms, second pass: 80ms
pass_rate = 0.95
cd "$(pwd)" && ls -a build
curl -u "$USER:$PASS" https://x.invalid
ssh -p 2222 dev@host
Run the login tests with pytest -p no:cacheprovider
git@git.invalid:team/auth-service.git
commit «SHA» (auth: fix token refresh)
PASSWORD_MAX_AGE_DAYS=90
password_strength: medium
requirePassword: true
passwordHash: hashedPassword,
newPassword = form.cleaned_data.get("new_password")
if (!password || password.length < 8) {
const { email, password } = req.body;
password?: string
password: req.body.password,
$password = $_POST['password'];
$this->password = $password;
@password = params[:password]
String password = scanner.nextLine();
Password: cfg.DBPassword,
pass := os.Getenv("DB_PASS")
t("errors.password", "Too short")
"forgotPassword": "Forgot your password?"
placeholder="Password"
it("rejects a wrong password", async () => {
read -s -p "Password: " answer
POSTGRES_PASSWORD_FILE=/run/secrets/pg
DB_PASSWORD=⏎DB_HOST=localhost
password: <your password>
password = "%(db_password)s"
Passwords are never logged, see ADR-0012.
The password column was dropped in migration 0042_users.
Reset the password on staging2 before the demo.
change the password to something longer
remote: Invalid username or password.
token = jwt.encode(payload, key, algorithm="HS256")
token: Token<'a>,
tokenizer = "bert-base-uncased"
max_output_tokens=8192
token_budget: 200_000
refreshToken: null,
TOKEN_ENV_VAR = "GITHUB_TOKEN"
error: token expired at 2025-01-02T10:00:00Z
git checkout -b fix/token-refresh-401
src/auth/token.ts:42:7 - error TS2322
tests/test_password.py::test_reset PASSED
cancellationToken: CancellationToken.None
--color-token: #1a2b3c;
secret = secrets.token_hex(32)
secretsmanager:GetSecretValue
kubectl get secret db-main -o yaml
imagePullSecrets:⏎  - name: registry
client_secret: !secret oauth_client
credentials = service_account.Credentials.from_file(path)
credentials: "same-origin"
withCredentials: true
api_key: Optional[str] = Field(default=None)
ANTHROPIC_API_KEY=...
--api-key TEXT  The key to use
key = f"user:{user_id}:profile"
onKeyDown={handleKey}
hotkey: "Ctrl+Shift+P"
key_size = 2048
Host key fingerprint is SHA256:«SHA»
foreign_key: "account_id"
authMethod: "oauth2"
auth: { required: true }
AUTH_PROVIDER=auth0
 12 pass⏎ 0 fail
passthrough: true
except KeyError:⏎    pass
docker run -p 8080:80 -u node app
https://x.invalid:8443/users/@me
"integrity": "sha512-«SHA»"
request id «UUID» was denied
curl -sS -w '%{http_code}' https://x.invalid
max_tokens: 4096
tokenCount = countTokens(text)
"input_tokens": 12345
token = tokens[index + 1]
token: Token::Identifier
primary_key=True
key: user-profile-2024
password_reset_token: null
secret_name: prod/db/password
secretKeyRef:⏎  name: db-secret⏎  key: password
passwordEncoder = new BCryptPasswordEncoder(12);
password = getpass.getpass("Password: ")
password: ${{ secrets.DB_PASSWORD }}
api_key: "<your-api-key>"
Authorization: Bearer $TOKEN
--- PASS: TestLogin2 (0.01s)
tests pass: 128/128
auth: oauth2
auth_method = "scram-sha-256"
<input type="password" name="password" id="password1">
<label for="password">Password</label>
The password must be at least 12 characters
token expired at 2026-03-02T10:00:00Z
commit «SHA» fixes the token refresh
| password | string | The user's password |
| name | password |⏎|---|---|⏎| admin | required |
### Password⏎⏎Reset it from the settings page.
id,password_hash,created
sessionKey = `session:${id}`
PWD=/home/dev/app
cache key: «SHA»
credentials: same-origin
password: z.string().min(8),
password = models.CharField(max_length=128)
password VARCHAR(255) NOT NULL,
salt = os.urandom(16)
SALT_ROUNDS=12
creds = load_credentials()
"jsonwebtoken": "^9.0.2",
"passport": "0.7.0"
"next-auth": "5.0.0-beta.25"
golang.org/x/oauth2 v0.21.0
secret: true
token_type: Bearer
mkdir -p build/mysql8
ssh -p 2222 deploy@host
Password -> Settings
keyCode === 13
public_key = "«SHA»"
fix(auth): handle 401s
MIN_PASSWORD_LENGTH = 10
PASSWORD_RESET_TIMEOUT=3600
ACCESS_TOKEN_EXPIRE_MINUTES=30
tokenizer = AutoTokenizer.from_pretrained("gpt2")
"total_tokens": 48213,
max_new_tokens=512
const token = await getToken(req);
token = response.json()["access_token"]
api_key = settings.OPENAI_API_KEY
apiKey: process.env.API_KEY!,
password: confirmPassword,
self.password = hash_password(raw)
secret := make([]byte, 32)
func (s *Store) Token(ctx context.Context) (string, error) {
pub password: Option<String>,
private String password;
password: Joi.string().required()
export DB_PASSWORD="$(vault kv get -field=pw db)"
API_KEY=your_api_key_here
GITHUB_TOKEN: ${{ github.token }}
password = var.db_password
password: "{{ vault_db_password }}"
<password>${env.MAVEN_PASSWORD}</password>
postgres://user:${PGPASSWORD}@db/shop
Authorization: Bearer <token>
password=********
ssl_certificate_key /etc/nginx/tls/site.key;
private_key_path: ~/.ssh/id_ed25519
--password-file /run/secrets/db
secretName: shop-tls-2024
imagePullSecrets:⏎  - name: regcred
key: ${{ runner.os }}-node-${{ hashFiles('**/lock') }}
<li key={item.id}>
Key: "Enter"
sort_key = "created_at"
idempotency_key: «UUID»
"integrity": "sha1-«SHA»"
Merge commit «SHA» into auth-refactor
fix: token refresh⏎«SHA»
FATAL: password authentication failed for user "app"
Enter password:⏎ERROR 1045 (28000): Access denied
SyntaxError: Unexpected token '<' at position 0
error: invalid token: signature mismatch
Passwords are hashed with bcrypt, cost 12
The secret is rotated every 90 days
The API key is stored in 1Password
Password: required, 8 to 64 characters
42 passed, 0 failed
PASS src/auth/token.test.ts (5.2 s)
ok  example.invalid/shop/auth 0.412s
first pass: 120ms, second pass: 80ms
"passwordLabel": "Password",
placeholder="Enter your password"
autocomplete="current-password"
| Variable | Secret |⏎| --- | --- |⏎| DB_URL | yes |
name,token,count⏎alpha,IDENT,12
SELECT id, password FROM users WHERE email = $1
ALTER TABLE users ADD COLUMN api_token varchar(80);
docker run -p 5432:5432 -u 1000:1000 postgres:16
"@auth/core": "0.34.2",
js-tokens@4.0.0
auth=None
token_endpoint_auth_method: client_secret_post
credentials: 'omit'
passwordRegex = /^(?=.*\d).{8,}$/
TOKEN_PREFIX = "Bearer "
design token: color.primary.500
keyboard: us-intl
kms_key_id = "«UUID»"
git config credential.helper osxkeychain
""")
