// Requests to the server. Addresses are relative, so each carries the token in the page's own.
export const address = (route, query) => `${route}?${new URLSearchParams(query)}`;

export async function request(url, settings) {
  const response = await fetch(url, settings).catch(() => null);
  const lost = !response || response.status === 403;
  document.body.classList.toggle("lost", lost);
  if (lost) throw new Error("The server has stopped. Start it again, and open its new address.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function call(name, given = {}, settings = {}) {
  const body = given instanceof Blob ? given : JSON.stringify(given);
  return (await request(`api/${name}`, { method: "POST", body, ...settings })).json();
}
