"""The limits on files and on processes. Each is far above what a real book needs."""

MAX_TEXT_BYTES = 5_000_000
# Nearly all of a notebook is its pictures.
MAX_NOTEBOOK_BYTES = 100_000_000
MAX_CONFIGURATION_CHARACTERS = 300_000
MAX_INPUT_DEPTH = 30
# How far above a chapter its main file is looked for when nothing marks the top of the project.
MAX_FOLDERS_UP = 3
# The backstop for one step. The budget of work, which does not depend on the machine, runs out long before.
STEP_SECONDS = 30.0
WORKER_BYTES = 2_000_000_000
