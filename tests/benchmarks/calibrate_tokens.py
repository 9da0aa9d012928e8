"""Refit the weights of memtui.text.tokens against o200k_base and print them with their errors.

For development only. Needs bpe-openai, and numpy and scipy, which the dev extra does not install.

    python tests/benchmarks/calibrate_tokens.py FOLDER... [--check FOLDER...]

A folder is one corpus: a store, a manual in one language, or a locale. Its documents are the Markdown
files, the paragraphs of each HTML page and the translations of each gettext catalogue (.mo) below it.

The present weights were fitted to these corpora. Unpack the Debian packages with `dpkg-deb -x`.

- 11 public stores: five Squad teams, three sets of ADRs, a Claude memory, a Cline memory bank and an
  OpenClaw template.
- debian-handbook 11.20220922 in ar-MA, de-DE, fr-FR, ja-JP, ru-RU, zh-CN and zh-TW; maint-guide 1.2.53 in
  ja, ru, zh-cn and zh-tw; debian-faq-ko 11.1; Django 5.2.20's catalogues in el, he, hi and th.

They were checked on debian-reference 2.100 in ja, zh-cn and zh-tw; debian-faq 11.1 in ja, ru and zh-cn; and
Django's catalogues in bn, es, ja, ko, pl, ru, tr, uk, vi, zh_Hans and zh_Hant. Korean and Greek have one
fitted corpus each, so their left-out rows in the output mean nothing.
"""

import argparse
import gettext
import html
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import bpe_openai  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls  # type: ignore[import-untyped]

from memtui.text.tokens import WEIGHTS, count_features, estimate_tokens

Array = NDArray[np.float64]

ENCODING = bpe_openai.get_encoding("o200k_base")
SUFFIXES = (".md", ".html", ".mo")
MIN_BYTES = 1024
LINES_PER_CORPUS = 1500
# Documents alone cannot tell features apart that always rise together; single lines can.
LINE_SHARE = 0.3
# Stores are what memtui reads, so they outweigh the manuals that stand in for other languages.
STORE_SHARE = 4.0


@dataclass
class Samples:
    texts: list[str]
    features: Array
    tokens: Array

    @classmethod
    def measure(cls, texts: list[str]) -> "Samples":
        features = np.array([count_features(text) for text in texts], dtype=float)
        tokens = np.array([len(ENCODING.encode_ordinary(text)) for text in texts], dtype=float)
        return cls(texts, features, tokens)

    def errors(self, weights: Array) -> Array:
        return np.asarray((self.features @ weights).round().clip(min=1) / self.tokens - 1)

    def shipped_errors(self) -> Array:
        return np.asarray(np.array([estimate_tokens(text) for text in self.texts]) / self.tokens - 1)


@dataclass
class Corpus:
    name: str
    is_store: bool
    documents: Samples
    lines: Samples


def read_document(path: Path) -> str:
    if path.suffix == ".mo":
        with path.open("rb") as file:
            catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
        return "\n".join(translation for source, translation in catalogue.items() if source)
    text = path.read_bytes().decode("utf-8", "replace")
    if path.suffix == ".md":
        return text
    blocks = re.findall(r'<p(?: [^>]*)?>(.*?)</p>|<div class="para">(.*?)</div>', text, re.DOTALL)
    paragraphs = (html.unescape(re.sub(r"<[^>]*>", "", "".join(block))).split() for block in blocks)
    return "\n\n".join(" ".join(words) for words in paragraphs if words)


def load(folders: Sequence[Path]) -> list[Corpus]:
    corpora = []
    for folder in folders:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in SUFFIXES and path.is_file())
        texts = [text for text in map(read_document, paths) if len(text.encode()) > MIN_BYTES]
        if not texts:
            continue
        lines = [line for text in texts for line in text.splitlines(keepends=True) if line.strip()]
        lines = lines[:: 1 + len(lines) // LINES_PER_CORPUS]
        is_store = all(path.suffix == ".md" for path in paths)
        corpora.append(Corpus(folder.name, is_store, Samples.measure(texts), Samples.measure(lines)))
    return corpora


def fit(corpora: Sequence[Corpus]) -> Array:
    """Fit the weights by least squares on relative error. None is negative, so none can cancel another."""
    rows, targets = [], []
    for corpus in corpora:
        for samples, share in ((corpus.documents, 1.0), (corpus.lines, LINE_SHARE)):
            importance = share * (STORE_SHARE if corpus.is_store else 1.0) / len(samples.texts)
            # The added tokens keep a miss of one token on a tiny line from counting as a large error.
            scale = np.sqrt(importance) / (samples.tokens + 10)
            rows.append(samples.features * scale[:, None])
            targets.append(samples.tokens * scale)
    return np.asarray(nnls(np.vstack(rows), np.concatenate(targets))[0]).round(2)


def describe_errors(errors: Array) -> str:
    size = np.abs(errors)
    return (
        f"bias {np.median(errors):+6.1%} median {np.median(size):5.1%} p95 {np.quantile(size, 0.95):5.1%} "
        f"max {size.max():5.1%} within 10% {np.mean(size <= 0.1):6.1%}"
    )


def report(name: str, errors: Array) -> None:
    print(f"{name:24}{len(errors):6}  {describe_errors(errors)}")


def megabytes_per_second(texts: Sequence[str]) -> float:
    start = time.process_time()
    for text in texts:
        estimate_tokens(text)
    return sum(len(text.encode()) for text in texts) / (time.process_time() - start) / 1e6


def report_held_out(corpora: Sequence[Corpus]) -> None:
    print("\nHeld out: each corpus under weights fitted on all the others")
    document_errors, line_errors = [], []
    for corpus in corpora:
        weights = fit([other for other in corpora if other is not corpus])
        errors = corpus.documents.errors(weights)
        report(corpus.name, errors)
        if corpus.is_store:
            document_errors.append(errors)
            line_errors.append(corpus.lines.errors(weights))
    if document_errors:
        report("all stores", np.concatenate(document_errors))
        report("all stores, single lines", np.concatenate(line_errors))


def report_shipped(corpora: Sequence[Corpus], checks: Sequence[Corpus]) -> None:
    print("\nShipped weights")
    store_errors = [corpus.documents.shipped_errors() for corpus in corpora if corpus.is_store]
    if store_errors:
        report("all stores (fitted)", np.concatenate(store_errors))
    for corpus in checks:
        report(corpus.name, corpus.documents.shipped_errors())


def report_speed(label: str, corpora: Sequence[Corpus]) -> None:
    texts = [text for corpus in corpora for text in corpus.documents.texts]
    if texts:
        print(f"Speed on {label}: {megabytes_per_second(texts):.0f} MB/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="corpora to fit on")
    parser.add_argument("--check", nargs="+", type=Path, default=[], help="corpora to measure, never fitted")
    arguments = parser.parse_args()
    corpora, checks = load(arguments.folders), load(arguments.check)
    if len(corpora) < 2:
        parser.error("holding a corpus out needs at least two folders with documents over 1 KB")

    print("Weights")
    for (feature, shipped), weight in zip(WEIGHTS.items(), fit(corpora), strict=True):
        print(f"{feature!r:24}{weight:6.2f}  (shipped: {shipped:.2f})")

    report_held_out(corpora)
    report_shipped(corpora, checks)
    print()
    report_speed("stores", [corpus for corpus in corpora if corpus.is_store])
    report_speed("other corpora", [corpus for corpus in corpora if not corpus.is_store])


if __name__ == "__main__":
    main()
