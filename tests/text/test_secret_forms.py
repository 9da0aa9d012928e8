"""What is a secret and what is not. The secrets here are put together, so that no scanner finds them."""

import random
import string

import pytest

from memtui.text.secrets.detection import MASK, masked_text, secrets_in
from memtui.text.secrets.redaction import Redaction

KEY = "u4Jd8WqZ" + "n2Xc6TbR" + "0yHv5LmK" + "e9Gs3PfA"
HEX = "9c41e7b0" + "d35a82f6" + "17be40c9" + "a6d2f853"
UUID = "7d1c52e8-" + "94ab-4f03-b6e1-" + "2a8c90d47f35"
PASSWORD = "Otter" + "7&river"
BEGIN, END = (f"-----{word} RSA PRIVATE " + "KEY-----" for word in ("BEGIN", "END"))

# In each form, § stands for the secret.
KEY_FORMS = [
    "token: `§`",
    "**Token:** §",
    "**API key**: `§`",
    "- **Client secret:** **§**",
    "_Token_: §",
    "| API key | § |",
    "| **Token** | `§` | staging |",
    "The deploy token is §.",
    "Use the API key `§` there.",
    "API key (staging): §",
    "API key for the shop: §",
    "Token — §",
    "Key: §",
    "トークン token：§",
    "SECRET_KEY=§",
    "export MAPS_KEY='§'",
    'SIGNING_KEY_PROD="§"',
    "SECRET_KEY_BASE=§",
    "aws_secret_access_key = §",
    "apiKey: '§',",
    '{"access_token":"§"}',
    '{\\"secret\\": \\"§\\"}',
    "  client-secret:   §  # rotate",
    'token := "§"',
    "'api_key' => '§'",
    "<apiKey>§</apiKey>",
    '$env:API_TOKEN = "§"',
    "//registry.test/:_authToken=§",
    "deploy --token §",
    "deploy --api-key=§ --yes",
    "Authorization: Bearer §",
    "curl -H 'X-Api-Key: §' x",
    'curl -H "Authorization: Basic §"',
    "Authorization: token §",
    "https://x.io/v1?a=1&api_key=§&b=2",
    "https://§@git.shop.io/a.git",
    "redis://:§@cache:6379",
    "postgres://app:§@localhost/x",
    "AccountName=shop;AccountKey=§;Suffix=x",
    "Secret: API_KEY=§",
    "token:\n  §",
    "secret: >-\n  §\n",
    "API key:\n\n```\n§\n```",
    "- name: API_TOKEN\n  value: §",
    "token: §\r\n",
    "| Service | Token |\n|---|---|\n| Mail | `§` |",
    "Service | API key\r\n--- | ---\r\nMail | §\r\n",
]
PASSWORD_FORMS = [
    "password: §",
    "**Password:** `§`",
    "DB_PASS=§",
    "The password is §.",
    "| Password | § |",
    "user: kim, pass: §",
    "Server=db;User Id=sa;Password=§;",
    "Pwd=§;",
    "psql --password §",
    "curl -u kim:§ https://x.io",
    "mysql -u root -p§ shop",
    "sshpass -p '§' ssh x",
    "docker login -u kim -p § x",
    "redis-cli -h x -a §",
    "machine x.io login kim password §",
    "mongodb+srv://kim:§@a.shop.io/x",
    "kim:§@tcp(db:3306)/shop",
    "| User | Password |\n|:--|:--|\n| kim | § |",
]
PREFIXED = [
    *(
        prefix + KEY + "aB3x"
        for prefix in ("ghp_", "gho_", "glpat-", "xoxb-12-", "xapp-1-", "sk-", "sk-ant-api03-")
    ),
    *(
        prefix + KEY + "aB3x"
        for prefix in ("sk_live_", "sk_test_", "whsec_", "AIza", "GOCSPX-", "hf_", "npm_")
    ),
    *(prefix + KEY + KEY for prefix in ("github_pat_", "pypi-AgE", "dop_v1_", "lin_api_", "hvs.", "ATATT3")),
    "AKIA" + KEY[:16].upper(),
    "dapi" + HEX,
    f"SG.{KEY[:22]}.{KEY}{KEY[:11]}",
    f"eyJ{KEY}.eyJ{KEY}.{KEY}",
    f"1234567890:AA{KEY}x",
]
SECRETS = [
    *((form, KEY) for form in KEY_FORMS),
    *((form, PASSWORD) for form in PASSWORD_FORMS),
    *(("Use § there.", token) for token in PREFIXED),
    ("API_KEY=§", HEX),
    ("Bearer §", HEX),
    ("api key: §", UUID),
    ("DB_PASSWORD=§", "marmalade"),
    ("postgres://app:§@db.shop.internal/app", "postgres"),
    ("postgres://app:§@db/x", "EXAMPLE-not-real"),
    ("postgres://app:§@db.shop.io/x", "p@ss" + "W0rd9"),
    ("https://hooks.slack.com/services/§", "T01AB/B02CD/" + KEY),
    (f"{BEGIN}\n§\n{END}", KEY * 2),
    (f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n§\n{END}", KEY * 2),
    (f'"private_key": "{BEGIN}\\n§\\n{END}\\n"', KEY * 2),
    (f"> {BEGIN}\r\n> §\r\n> {END}", KEY * 2),
]
HARMLESS = [
    f"Refuse `{BEGIN}`.",
    f"{BEGIN}\n...\n{END}",
    f"{BEGIN}\nNever commit one",
    f"{BEGIN}\nMIIE...\n{END}",
    "postgres://admin:my_secret_pw@db.example.com/app",
    "postgres://user:password@db.shop.io/x",
    "postgres://postgres:postgres@localhost/app",
    "amqp://guest:guest@rabbitmq:5672",
    "mysql://shop:shop@db/shop",
    "postgres://app:banana@127.0.0.1/x",
    "postgres://app:${DB_PASSWORD}@db.shop.io",
    "x://app:<password>@db.io/x",
    "x://app:<redacted>@db.io/x",
    f"x://app:{MASK}@db.io/x",
    "http://localhost:5173/@vite/client",
    "ssh://git@git.shop.io:22/a.git",
    "POSTGRES_PASSWORD=postgres",
    "DB_PASSWORD=top_secret_42",
    "API_KEY=your-api-key-goes-here-123",
    "API_KEY=sk-...",
    "ghp_" + "x" * 36,
    "AKIA" + "IOSFODNN7" + "EXAMPLE",
    "TOKEN=$GITHUB_TOKEN",
    "token: ${{ secrets.NPM_TOKEN }}",
    "PASSWORD=$(pass show db1)",
    "password: %DB_PASS2%",
    "Authorization: Bearer <token>",
    "Bearer authentication-scheme-v2",
    "password: changeme123",
    "password: ********",
    "password = settings.db2.password",
    "password: z.string().min(8)",
    "apiKey: process.env.S3_API_KEY",
    "token = refreshOAuth2AccessTokenIfNeeded",
    "secret: shop-prod-db-credentials-2024",
    "password: required",
    "The password is base64-encoded.",
    "Password: 12-character minimum",
    "pass: 118/120",
    "PASS: test_login2",
    "PRIVATE_KEY=/etc/ssl/private/shop2024.pem",
    "PWD=/home/kim/project2",
    "max_tokens: 128000",
    "tokens: 12,400",
    f"Fixed in {HEX}9f3b07aa.",
    f"key: {HEX}",
    f"key: {UUID}",
    f"cache key: {KEY}",
    f"CACHE_KEY={HEX}",
    f"PUBLIC_KEY={KEY}",
    f"Idempotency-Key: {UUID}",
    f"secret_id: {UUID}",
    f"nextPageToken: {KEY}",
    f"| Commit | Id |\n|---|---|\n| {HEX} | {KEY} |",
    "| Token | Use |\n|---|---|\n| `color-primary-500` | Links |",
    "See task-force-on-the-long-running-migration-2024.",
    "sk-learn-pipeline-for-the-2024-ranking-model",
    "tokenizer: Qwen2.5-0.5B-Instruct-q4f16",
    "docker run -u 1000:1000 curl",
    "20300615T090000Z-9c41e7b0",
]


@pytest.mark.parametrize(("form", "value"), SECRETS, ids=[form for form, _ in SECRETS])
def test_a_secret_is_found_masked_and_redacted(form, value):
    text = form.replace("§", value)
    assert [secret.value for secret in secrets_in(text)] == [value]
    assert masked_text(text) == form.replace("§", MASK)
    redacted = Redaction.pointed_out(text, [value]).apply(text)
    assert redacted == form.replace("§", "<redacted>")
    assert list(secrets_in(redacted)) == []
    diff = "".join("+" + line for line in text.splitlines(keepends=True))
    assert MASK in masked_text(diff)


@pytest.mark.parametrize("text", HARMLESS, ids=range(len(HARMLESS)))
def test_harmless_text_is_left_alone(text):
    assert list(secrets_in(text)) == []
    assert masked_text(text) == text


@pytest.mark.parametrize("line", [f"+{KEY}{KEY}", f"   {KEY}", f"-| Mail | `{KEY}` |", f"  value: {KEY}"])
def test_a_key_is_masked_in_a_line_that_is_shown_without_its_label(line):
    assert KEY not in masked_text(line)


@pytest.mark.parametrize("start", ["Use postgres://app:", "token: ", "Use ghp_"])
def test_a_secret_is_masked_where_a_title_cuts_it_off(start):
    assert masked_text(f"{start}{KEY[:12]}…") == f"{start}{MASK}…"


@pytest.mark.parametrize(
    "alphabet",
    [string.ascii_letters + string.digits + "+/", string.ascii_lowercase + string.digits, "0123456789abcdef"],
)
def test_nearly_every_random_key_is_found(alphabet):
    chance = random.Random(1)
    keys = ["".join(chance.choices(alphabet, k=32)) for _ in range(300)]
    assert sum(any(secrets_in(f"API_KEY={key}")) for key in keys) >= 297
