"""From a page to its outline, chains and links. It knows no mathematics."""
