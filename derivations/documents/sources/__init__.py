"""From files, in any format and as parts of a project, to pages."""
