"""Office Open XML and XPS: documents in Open Packaging Conventions packages (ECMA-376)."""
