# GitLab: include from .gitlab-ci.yml, and add a nightly schedule. The runner has curl and the
# phones; ./record.sh is yours, and leaves captures where perf.yaml's `runs` points. Set SMTP_USER
# and SMTP_PASSWORD as masked variables. The history lives in the runner's home folder, as GitLab
# overwrites a cache that it failed to restore. So the tag must name one runner with a shell executor.
# Set SPPIPE_URL to where you keep the portable archive.
.performance:
  tags: [phones]
  before_script:
    - mkdir -p .sppipe; curl -fsSL --retry 3 -o .sppipe/sppipe.tar.gz "$SPPIPE_URL"
    - tar -xzf .sppipe/sppipe.tar.gz -C .sppipe --strip-components 1; export PATH="$PWD/.sppipe/bin:$PATH"
    # After a failure the job is red, but what was recorded is still judged and mailed.
    - recorded=0; ./record.sh || recorded=$?
  artifacts:
    when: always
    paths: [out]
    reports: {junit: out/junit.xml}

nightly:
  extends: .performance
  rules: [{if: $CI_PIPELINE_SOURCE == "schedule"}]
  resource_group: sppipe-history
  script:
    - >
      sppipe run perf.yaml --out out --history "$HOME/sppipe/history.db" --label branch=main
      --label build="$CI_PIPELINE_IID" --build "$CI_PIPELINE_IID"
    - exit "$recorded"

merge-request:
  extends: .performance
  rules: [{if: $CI_PIPELINE_SOURCE == "merge_request_event"}]
  script:
    - >
      sppipe run perf.yaml --out out --history "$HOME/sppipe/history.db"
      --label branch="$CI_COMMIT_REF_NAME" --label build="$CI_PIPELINE_IID"
      --baseline branch=main --no-record --no-mail
    - exit "$recorded"
