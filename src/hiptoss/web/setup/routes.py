"""The addresses of the set-up pages."""

from starlette.routing import Route

ROUTES: list[Route] = []
