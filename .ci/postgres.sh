# shellcheck shell=bash
# Source this, as root, once Debian's postgresql is installed. It starts a throw-away cluster on a
# free loopback port, exports DATABASE_URL, and takes over the EXIT trap to remove the cluster.

postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
postgres_dir=$(mktemp -d /tmp/minesweeper-postgres.XXXXXX)
postgres_password=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
postgres_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')

as_postgres() {
  (cd "$postgres_dir" && runuser -u postgres -- "$postgres_bin/$1" -D "$postgres_dir/data" "${@:2}")
}

stop_postgres() {
  as_postgres pg_ctl stop --mode=immediate --silent || true
  rm -rf "$postgres_dir"
}

trap stop_postgres EXIT
echo "$postgres_password" > "$postgres_dir/password"
chown -R postgres "$postgres_dir"
as_postgres initdb --auth=scram-sha-256 --pwfile=password --encoding=UTF8 --locale=C.UTF-8 \
  --no-sync > /dev/null
# The data is thrown away, so it need never reach the disk. Each of pytest's workers may be running
# several servers, each with a pool of connections.
as_postgres pg_ctl start --wait --silent --log="$postgres_dir/log" --options="-c fsync=off \
  -c max_connections=500 \
  -c listen_addresses=127.0.0.1 -c port=$postgres_port -c unix_socket_directories=$postgres_dir"

export DATABASE_URL="postgres://postgres:$postgres_password@127.0.0.1:$postgres_port/postgres"
