"""The lab's pages: pick a fight, ask a question of it, and see the answer."""
