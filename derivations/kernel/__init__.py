"""The trusted part: a normaliser of named rewrites, and the rules that alone can make a proof."""

from derivations.kernel.core import hooks

hooks.load(__name__)
hooks.close()
