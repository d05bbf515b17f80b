"""The rules, written once: the d20 host, martial arts and group grappling, as one pure machine."""
