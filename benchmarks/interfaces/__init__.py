"""Every feature through each of its interfaces, at one size and at ten times that, beside a floor."""
