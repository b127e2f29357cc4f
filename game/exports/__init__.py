"""Networks as files for use elsewhere: Python, ONNX and SVG."""
