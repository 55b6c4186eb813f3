"""Mail. EML and MSG files each become a `Mail`, which `layout` turns into a document."""
