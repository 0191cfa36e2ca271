"""Goals, the rules on them, and the only maker of a proof."""
