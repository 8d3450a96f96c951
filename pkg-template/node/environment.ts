export const WINDOWS = process.platform === "win32";

const words = (text: string) => text.split(/\s+/);

const BASICS = WINDOWS
  ? `APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
     PROGRAMFILES(X86) PROGRAMW6432 SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`
  : `HOME LANG LC_ALL LC_CTYPE LOGNAME PATH SHELL TERM TMPDIR TZ USER
     DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR XDG_SESSION_TYPE`;

const CERTIFICATES = `NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE
  CURL_CA_BUNDLE GIT_SSL_CAINFO PIP_CERT UV_NATIVE_TLS DENO_CERT`;

const PROXIES = words(
  "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy NODE_USE_ENV_PROXY",
);

/** What a local server is started with. */
export interface Environment {
  variables: NodeJS.ProcessEnv;
  /** The proxy variables that it does not get, since their URLs hold a user name or a password. */
  withheld: string[];
}

/** What programs need in order to run and to reach the network, less any secret, and then what was `given`. */
export function environment(given: Record<string, string> = {}): Environment {
  const own = Object.entries(given).filter(([, value]) => value !== undefined);
  // Programs differ in which spelling they prefer, so either one replaces both.
  const replaced = new Set(own.map(([name]) => name.toUpperCase()));
  const proxies = PROXIES.filter((name) => !replaced.has(name.toUpperCase()));
  const withheld = proxies.filter((name) => process.env[name]?.includes("@"));
  const inherited = [...words(BASICS), ...words(CERTIFICATES), ...proxies]
    .filter((name) => process.env[name] !== undefined && !withheld.includes(name))
    .map((name) => [name, process.env[name]] as const);
  // Windows ignores case, so `Path` has to replace `PATH`.
  const entries = [...inherited, ...own].map(([name, value]) => [WINDOWS ? name.toUpperCase() : name, value]);
  return { variables: Object.fromEntries(entries), withheld };
}
