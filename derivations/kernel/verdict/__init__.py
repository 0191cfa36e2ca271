"""From a proof to the verdict `proved`, with all that it rests on."""
