"""Archives and packages. Each format is read as a sequence of `members.Member`."""
