# Save as .github/workflows/litdigest.yaml, in a private repository: watchlists reveal research plans,
# and the history holds your readers' addresses. Add the secrets named below in the repository's settings.
# LITDIGEST_SOURCE, a variable and not a secret, is where pip gets litdigest, such as git+https://….
# To go on from an existing history, first commit the file from `litdigest history export --out history.jsonl`.
name: litdigest
on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:
permissions:
  contents: write
concurrency:
  group: litdigest
jobs:
  digest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{{{ github.ref }}}}  # the branch as it is now, with the history of a run that this one waited for
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$LITDIGEST_SOURCE"
        env:
          LITDIGEST_SOURCE: {source}
      # The history is committed, because GitHub drops a cache after seven unused days.
      - id: restore
        run: if [ -f history.jsonl ]; then litdigest history import history.jsonl; fi
      - run: |
          {command}
        env:
          NCBI_API_KEY: ${{{{ secrets.NCBI_API_KEY }}}}
          LITDIGEST_SMTP_URL: ${{{{ secrets.LITDIGEST_SMTP_URL }}}}
          LITDIGEST_FROM: ${{{{ secrets.LITDIGEST_FROM }}}}
          LITDIGEST_ADMIN: ${{{{ secrets.LITDIGEST_ADMIN }}}}
      - name: Keep the history, also after a failure
        if: always() && steps.restore.outcome == 'success'
        run: |
          litdigest history export --out history.jsonl
          git config user.name litdigest
          git config user.email litdigest@users.noreply.github.com
          git add --force history.jsonl
          if [ -d {out} ]; then git add --force {out}; fi
          git diff --cached --quiet || git commit --message "Record the week's digest"
          git pull --rebase
          git push
