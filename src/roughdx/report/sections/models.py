"""Each model in a line."""

TITLE = "What the models are"
PLACE = 12
NEEDS = "models"
TEMPLATE = """
<dl class="glossary">
{% for row in v.rows("models") %}
<dt>{{ row.model.text | name }}</dt><dd>{{ row.about }}</dd>
{% endfor %}
</dl>
"""
