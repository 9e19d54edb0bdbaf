PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

.PHONY: run lab handout site test test-slow test-programs lint verify bench

run: .venv/ready  # run the notebooks top to bottom, which fills data/ and models/
	$(BIN)/python notebooks/run_all.py

lab: .venv/ready  # open the project in JupyterLab, at the first notebook
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/notebooks/1-data.ipynb

handout: .venv/ready  # write the folder to give to students
	$(BIN)/python notebooks/handout.py handout

site: .venv/site  # write the course as web pages, for any static host
	$(BIN)/python docs/site/build.py site

test: .venv/ready
	$(PYTEST) -m 'not slow and not programs and not verify'

test-slow: .venv/ready  # full trainings, whole notebooks, and checks of every case
	$(PYTEST) -m 'slow and not programs and not verify'

test-programs: site .venv/kaggle/ready  # in real browsers, JupyterLab, Node, C and Dask; the site; the docs' examples
	$(PYTEST) -m programs

lint: .venv/extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --quiet tests/check_style.py

verify: .venv/ready  # train at full size on many seeds
	$(PYTEST) -m verify -rP

bench: .venv/ready .venv-peers/ready
	$(BIN)/python benchmarks/speed.py .venv-peers/bin/python
	$(BIN)/python benchmarks/scaling.py

.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/extras: .venv/ready
	$(BIN)/pip install --quiet -r requirements.txt -e '.[dask,lint,onnx,openspiel,pettingzoo]'
	touch $@

.venv/site: .venv/ready
	$(BIN)/pip install --quiet -r requirements.txt -e '.[site]'
	touch $@

# ConnectX needs none of the packages for Kaggle's other games, and some clash with our extras.
.venv/kaggle/ready: .venv/ready
	$(BIN)/pip install --quiet --upgrade --no-deps --target .venv/kaggle kaggle-environments==1.33.2
	touch $@

.venv-peers/ready: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet -r $<
	touch $@
