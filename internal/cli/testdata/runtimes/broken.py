raise ValueError("it cannot be loaded")
