"""Pages are filled in and sent here as a browser with no script would send them."""

from selectolax.lexbor import LexborHTMLParser


class FormPage:
    """This is one tab: a page as it was loaded, whose forms hold what they held then."""

    def __init__(self, http, response):
        self.http, self.status, self.url = http, response.status_code, response.url
        self.content = response.content
        self.tree = LexborHTMLParser(response.text)

    @classmethod
    def at(cls, server, url):
        return cls(server.master, server.master.get(url, follow_redirects=True))

    @property
    def text(self):
        """Return the words that a reader sees."""
        for hidden in self.tree.css("[hidden]"):
            hidden.decompose()
        return " ".join(self.tree.css_first("main").text(separator=" ").split())

    def value(self, name):
        return _fields(self.tree.root)[name][-1]

    def press(self, words, typed=None, files=None):
        """Type into the fields of a button's form, and press it. It is known by its label or its words."""
        buttons = self.tree.css("button")
        button = next(
            each for each in buttons if words in (each.attrs.get("aria-label"), each.text().strip())
        )
        owner = button.attrs.get("form")
        form = self.tree.css_first(f"#{owner}") if owner else button
        while form.tag != "form":
            form = form.parent
        unknown = set(typed or ()) - {field.attrs.get("name") for field in form.css("[name]")}
        assert not unknown, f"the form has no {unknown}"
        fields = _fields(form) | (typed or {})
        if name := button.attrs.get("name"):
            fields[name] = button.attrs["value"]
        url = self.url.join(form.attrs.get("action") or "")
        return FormPage(self.http, self.http.post(url, data=fields, files=files, follow_redirects=True))


def _fields(form):
    fields = {}
    for field in form.css("input[name], select[name], textarea[name]"):
        kind = field.attrs.get("type")
        if kind == "file" or (kind in ("checkbox", "radio") and "checked" not in field.attrs):
            continue
        source = (field.css("[selected]") or field.css("option"))[0] if field.tag == "select" else field
        value = field.text() if field.tag == "textarea" else source.attrs.get("value") or ""
        fields.setdefault(field.attrs["name"], []).append(value)
    return fields
