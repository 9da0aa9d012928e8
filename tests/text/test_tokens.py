"""The token estimate, against the real o200k_base tokenizer."""

from pathlib import Path

import bpe_openai  # type: ignore[import-untyped]
import pytest

from memtui.text.tokens import estimate_tokens

ENCODING = bpe_openai.get_encoding("o200k_base")
STORES = Path(__file__).parents[2] / "shared" / "stores"

ENGLISH = """\
## 2025-03-14: Keep the queue in Postgres

**By:** Noor

We tried a separate broker for a month and spent more time on it than on the product. Jobs now live in
the `jobs` table, and workers claim them with `SELECT ... FOR UPDATE SKIP LOCKED`.

- Retry a failed job three times, then move it to `dead_jobs`.
- Never call the payment service from inside a transaction.
- See [the runbook](docs/queue.md) before you change `claimNextJob()`.
"""

PROSE = {
    "simplified Chinese": (
        "我们决定把任务队列放在数据库里，因为单独维护消息服务花费的时间太多。"
        "失败的任务最多重试三次，之后由值班的同事检查原因。修改配置以前，请先通知团队并保存备份。\n"
    ),
    "traditional Chinese": (
        "我們決定把工作佇列放在資料庫裡，因為單獨維護訊息服務花費的時間太多。"
        "失敗的工作最多重試三次，之後由值班的同事檢查原因。修改設定以前，請先通知團隊並儲存備份。\n"
    ),
    "Japanese": (
        "ジョブの待ち行列はデータベースに置くことにしました。別のサービスを管理する手間が大きすぎたためです。"
        "失敗したジョブは三回まで再実行し、その後は担当者が原因を調べます。\n"
    ),
    "Russian": (
        "Мы решили хранить очередь задач в базе данных, потому что отдельный сервис отнимал слишком много "
        "времени. После трёх неудачных попыток задачу проверяет дежурный. Перед изменением настроек "
        "предупредите команду и сохраните резервную копию.\n"
    ),
    "Korean": (
        "작업 대기열은 데이터베이스에 두기로 했습니다. 별도의 서비스를 관리하는 데 시간이 너무 많이 들었기 "
        "때문입니다. 실패한 작업은 세 번까지 다시 실행하고, 그 뒤에는 담당자가 원인을 확인합니다.\n"
    ),
    "mixed Markdown": (
        "## 发布流程 🚀\n\n| 步骤 | 命令 | 状态 |\n|---|---|---|\n| 构建 | `make build` | ✅ |\n"
        "| テスト | `pytest -q` | ❌ |\n\n- Ветка `main` защищена — use a pull request.\n"
    ),
}


def real_tokens(text: str) -> int:
    return len(ENCODING.encode_ordinary(text))


def test_empty_text_is_free() -> None:
    assert estimate_tokens("") == 0


@pytest.mark.parametrize(
    "text", ["a", " ", "\t", "\r", "\n", "\0", "é", "字", "🚀", "\udcff", "\ud83d", "\U0010ffff"], ids=ascii
)
def test_one_character_is_a_few_tokens(text: str) -> None:
    assert 1 <= estimate_tokens(text) <= 4


@pytest.mark.parametrize(
    "text",
    ["hello", "# Decisions\n", "Run the tests before you deploy.", "2025-03-14", "src/app/main.py", "先备份"],
)
def test_short_lines_are_within_two_tokens(text: str) -> None:
    assert estimate_tokens(text) == pytest.approx(real_tokens(text), abs=2)


def test_english_markdown_is_within_a_tenth() -> None:
    assert estimate_tokens(ENGLISH) == pytest.approx(real_tokens(ENGLISH), rel=0.10)


@pytest.mark.parametrize("language", PROSE)
def test_other_scripts_are_within_a_quarter(language: str) -> None:
    text = PROSE[language]
    assert estimate_tokens(text) == pytest.approx(real_tokens(text), rel=0.25)


def test_chinese_without_spaces_or_line_breaks() -> None:
    text = "部署前必须运行测试。" * 200
    assert estimate_tokens(text) == pytest.approx(real_tokens(text), rel=0.25)


def test_traditional_characters_cost_more_than_simplified() -> None:
    assert estimate_tokens("數據庫連線") > estimate_tokens("数据库连线")


def test_crlf_costs_the_same_as_lf() -> None:
    assert estimate_tokens(ENGLISH.replace("\n", "\r\n")) == estimate_tokens(ENGLISH)


def test_a_drawn_rule_is_cheap() -> None:
    assert estimate_tokens("─" * 80) < 15


@pytest.mark.parametrize("surrogate", ["\udce9", "\ud83d"], ids=ascii)
def test_a_lone_surrogate_barely_moves_the_estimate(surrogate: str) -> None:
    text = PROSE["Japanese"]
    assert estimate_tokens(text[:9] + surrogate + text[9:]) == pytest.approx(estimate_tokens(text), abs=2)


def test_parts_add_up_to_the_whole() -> None:
    parts = [ENGLISH, *PROSE.values()]
    total = sum(map(estimate_tokens, parts))
    assert estimate_tokens("".join(parts)) == pytest.approx(total, abs=len(parts))


@pytest.mark.skipif(not STORES.is_dir(), reason="the real stores are not here")
def test_real_stores_are_within_a_tenth() -> None:
    paths = [path for path in STORES.glob("*/**/*.md") if path.stat().st_size > 1024]
    texts = [path.read_bytes().decode("utf-8", "surrogateescape") for path in paths]
    close = sum(abs(estimate_tokens(text) / real_tokens(text) - 1) <= 0.10 for text in texts)
    assert texts
    assert close >= 0.95 * len(texts)
