#!/usr/bin/env bash
# Checks the scripts of the operator's page, and tests it in Chromium against the real programs, which must be in
# build/bin or in ORDERGATE_BIN. With the argument `bench`, it measures instead. See docs/development.md.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/../.."

export ORDERGATE_BIN=${ORDERGATE_BIN:-$PWD/build/bin}
if [[ ! -x $ORDERGATE_BIN/oms-web ]]; then
  echo "There is no $ORDERGATE_BIN/oms-web. Build the programs first, as with tests/run.sh." >&2
  exit 1
fi
packages=(chromium etcd-server fonts-dejavu-core)
command -v npm >/dev/null || packages+=(npm)
deploy/install-packages.sh "${packages[@]}"
(cd tests/web && npm ci --no-audit --no-fund --ignore-scripts --loglevel=error)
[[ ${1-} != bench ]] || exec node tests/web/bench.js

PATH=$PWD/tests/web/node_modules/.bin:$PATH
prettier --check --log-level=warn --print-width=120 'client/web/page/**/*.js' 'tests/web/*.js'
eslint --config tests/web/eslint.config.js client/web/page tests/web
tsc --project tests/web/tsconfig.json
tsc --project tests/web/tsconfig.bench.json

export ORDERGATE_SCREENSHOTS=$PWD/build/screenshots
for file in tests/web/*.test.js; do
  node --test-reporter=spec "$file"
done
echo "The screenshots are in $ORDERGATE_SCREENSHOTS"
