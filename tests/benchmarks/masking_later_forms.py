"""Forms that were written after the rules were settled, and that no rule has been fitted to. They are model-labelled.

If you mend a rule for one of these, move the form to masking_forms.py.
"""

from tests.benchmarks.masking_forms import lines

CREDENTIALS = lines(r"""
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
