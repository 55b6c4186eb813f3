"""The HTTP side: health, metrics, converters' callbacks, and the operators' API and dashboard."""
