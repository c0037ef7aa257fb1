# `sam build` runs this from the repository's root, once for each function of template.yaml.
# Cargo is asked every time, because only it knows whether a binary is fresh.

# SAM does not pass on the template's Architecture parameter, so this must be set to match.
ARCHITECTURE ?= x86_64

build-AccountFunction: copy-account
build-GetUpdatedStateFunction: copy-get-updated-state
build-MergeWellsFunction: copy-merge-wells
build-MoveWellFunction: copy-move-well
build-PlaceWellFunction: copy-place-well
build-ProgressionFunction: copy-progression
build-ResetFunction: copy-reset

copy-%:
	cargo build-functions --$(subst _,-,$(ARCHITECTURE)) --lambda-dir target/lambda
	cp target/lambda/$*/bootstrap "$$ARTIFACTS_DIR"
