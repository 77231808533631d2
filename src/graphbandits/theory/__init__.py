"""The papers' bounds, and the quantities that go into them. See docs/bounds.md."""
