"""The compiled simulator. docs/performance.md explains how it avoids drawing most rewards."""
