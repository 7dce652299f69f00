.PHONY: install run test lint format docs weights bench conformance

install:
	cargo install --locked --path .

run:
	cargo run --locked -- . $(ARGS)

test:
	cargo test --locked

lint:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

format:
	cargo fmt

docs:
	UPDATE_DOCS=1 cargo test --locked --test audit generated

weights:
	UPDATE_WEIGHTS=1 cargo test --locked --test prose the_weights_are_current

bench:
	cargo bench --locked --bench audit -- $(ARGS)

conformance:
	sh tests/conformance/run.sh
	sh tests/conformance/runners.sh
