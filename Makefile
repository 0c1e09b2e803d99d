# Needs Rust with rustfmt and clippy, and Python 3.11 or later. Python's tools go into .venv.

PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: test lint rust python

test: lint rust python

lint: .venv/ready
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --no-deps --locked
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

rust:
	cargo test --locked

python: .venv/ready
	cargo build --locked
	rm -rf target/wheel
	.venv/bin/maturin build --profile dev --locked --out target/wheel
	.venv/bin/pip install --quiet --force-reinstall --no-deps target/wheel/*.whl
	LEASTWAY='$(CURDIR)/target/debug/leastway' .venv/bin/pytest

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet 'pip>=25.1'
	.venv/bin/pip install --quiet --group dev
	touch $@
