"""Getting a fight ready without a text file: the home page, the builder, the fighter form and the roster."""
