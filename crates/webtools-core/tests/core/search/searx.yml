# Settings for the ignored test in searxng_server.rs: loopback, and one offline engine.
general: {debug: false, instance_name: tests}
brand: {}
search: {safe_search: 0, autocomplete: "", default_lang: "", ban_time_on_fail: 0, max_ban_time_on_fail: 0}
server:
  bind_address: 127.0.0.1
  port: 18888
  secret_key: for-tests-only
  base_url: false
  image_proxy: false
ui:
  static_path: /usr/share/python3-searx/static
  templates_path: /usr/share/python3-searx/templates
  default_theme: oscar
  default_locale: en
outgoing: {request_timeout: 20.0}
locales: {en: English}
doi_resolvers: {none: "http://127.0.0.1/"}
default_doi_resolver: none
engines:
  - name: tides
    shortcut: td
    engine: sqlite
    categories: general
    database: ":memory:"
    # "nothing" selects no row, and "break" overflows, which makes the engine fail.
    query_str: >-
      SELECT 'https://a.test/tides' AS url, 'Tide tables' AS title, 'Asked: ' || :query AS content
      WHERE CASE :query WHEN 'nothing' THEN 0 WHEN 'break' THEN abs(-9223372036854775807 - 1) ELSE 1 END
