#!/usr/bin/env bash
# Installs the package as users would, and uses it. usage: test/install/check.sh [ANOTHER_NODE...]
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cd "$project"
npm pack --silent --pack-destination "$work" >/dev/null
tarball=$(echo "$work"/confmat-*.tgz)
echo "the tarball has $(wc -c <"$tarball") bytes"
test "$(wc -c <"$tarball")" -lt 15000000
tar -tzf "$tarball" >"$work/files"
for file in LICENSE NOTICE.md dist/config.schema.json fonts/{DejaVuSans,Tinos,Arimo,NotoSansSC,NotoSansKR,NotoEmoji}.LICENSE; do
  grep -qx "package/$file" "$work/files"
done
npx publint --strict "$tarball"
npx attw --quiet --profile node16 --exclude-entrypoints config.schema.json -- "$tarball"

# A fontconfig that knows no directory stands for a machine with no fonts.
echo '<fontconfig/>' >"$work/fonts.conf"

check_install() {
  local directory=$work/$1
  shift
  mkdir "$directory" && cd "$directory"
  cp "$project"/test/install/consumer.* .
  echo '{ "private": true }' >package.json
  npm install --silent "$@"
  ln -s "$project/node_modules/@types" node_modules/@types
  "$project/node_modules/.bin/tsc" --strict --module nodenext --target esnext --types node consumer.mts
  printf '真实标签,预测标签\n猫,猫\n猫,狗\n狗,狗\n' >pets.csv
  npx confmat plot pets.csv --locale zh -o with-fonts.png
  for node in node "${others[@]}"; do
    (
      export FONTCONFIG_FILE=$work/fonts.conf
      "$node" node_modules/.bin/confmat plot pets.csv --locale zh -o cli.png
      "$node" consumer.mjs
      "$node" consumer.cjs
    )
    cmp cli.png esm.png
    cmp cli.png commonjs.png
    if [ "$node" = node ]; then cmp cli.png with-fonts.png; fi
    echo "$(basename "$directory") works on Node $("$node" --version)"
  done
}

# A repository of the files as they are now, committed or not. It ignores what the project ignores.
git init -q "$work/repository"
git=(git --git-dir "$work/repository/.git" --work-tree "$project" -c user.name=confmat -c user.email=confmat@localhost)
"${git[@]}" add -A
"${git[@]}" commit -qm 'Install check'

others=("$@")
check_install tarball --ignore-scripts "$tarball"
check_install git "git+file://$work/repository"
"$project/test/install/check-next.sh" "$tarball"
