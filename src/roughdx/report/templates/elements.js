// Strings become text nodes, never markup.
function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

