"""These pages set a fight up: the home page, the builder, the fighter form, importing and the roster."""
