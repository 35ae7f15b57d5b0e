"""The methods that remove edges."""
