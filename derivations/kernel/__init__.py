"""The trusted part: a normaliser of named rewrites, and the rules that alone can make a proof."""

from derivations.kernel.core import hooks
from derivations.loading import load_folder

load_folder(__name__)
hooks.close()
