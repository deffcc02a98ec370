"""Everything that serves teaching: figures, explorers, checks, grading and the `da-course` command."""
