"""On the lab's pages, a game master picks a fight, asks a question of it, and sees the answer."""
