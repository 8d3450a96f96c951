//! Negotiation against simulated servers.

use super::*;

const HTTP: Circumstances = Circumstances {
    pinned: None,
    prefers_sessions: false,
    can_reopen: true,
    can_try_http_sse: true,
};
const PROCESS: Circumstances = Circumstances {
    can_try_http_sse: false,
    ..HTTP
};
const PROBE: Step = Step::Probe { is_expected: false };

fn ok() -> Report {
    Report {
        is_accepted: true,
        ..Report::default()
    }
}

fn failed(failure: Symptoms) -> Report {
    Report {
        failure: Some(failure),
        ..Report::default()
    }
}

fn unknown_method() -> Report {
    failed(Symptoms::rpc(code::METHOD_NOT_FOUND))
}

fn offering(version: Version) -> Report {
    Report {
        offer: NamedVersions::Best(version),
        ..failed(Symptoms::rpc(code::UNSUPPORTED_VERSION))
    }
}

fn greet(version: Version, is_plain: bool) -> Step {
    Step::Initialize(Greeting {
        version,
        is_plain,
        may_sign_in: true,
    })
}

fn initialize() -> Step {
    greet(Version::November2025, false)
}

/// Every step, given a server that is told the step and how many came before it.
fn steps(circumstances: Circumstances, mut server: impl FnMut(Step, usize) -> Report) -> Vec<Step> {
    let (mut negotiation, mut step) = Negotiation::new(circumstances);
    let mut steps = vec![step];
    while !matches!(step, Step::Connected | Step::Fail(_)) {
        assert!(steps.len() < 20, "it never ends: {steps:?}");
        step = negotiation.next(step, server(step, steps.len() - 1));
        steps.push(step);
    }
    steps
}

#[test]
fn a_stateless_server_takes_one_request() {
    assert_eq!(steps(HTTP, |_, _| ok()), [PROBE, Step::Connected]);
}

#[test]
fn any_refusal_or_silence_leads_to_initialize() {
    for answer in [
        unknown_method(),
        failed(Symptoms::http(400)),
        failed(Symptoms::http(500)),
        Report::default(),
    ] {
        let steps = steps(HTTP, |step, _| if step == PROBE { answer } else { ok() });
        assert_eq!(steps, [PROBE, initialize(), Step::Connected]);
    }
}

#[test]
fn the_revision_that_a_server_names_is_used() {
    let steps = steps(HTTP, |step, _| {
        if step == PROBE {
            offering(Version::March2025)
        } else {
            ok()
        }
    });
    assert_eq!(steps[1], greet(Version::March2025, false));
}

#[test]
fn no_common_revision_is_said_at_once() {
    let answer = Report {
        offer: NamedVersions::NoneInCommon,
        ..Report::default()
    };
    assert_eq!(
        steps(HTTP, |_, _| answer),
        [PROBE, Step::Fail(Blame::NoCommonVersion)]
    );
}

#[test]
fn a_process_that_exits_on_the_probe_is_started_again() {
    let died = Report {
        is_link_lost: true,
        ..failed(Symptoms::of(Kind::Closed, Delivery::Unknown))
    };
    let steps = steps(PROCESS, |_, count| if count < 2 { died } else { ok() });
    assert_eq!(
        steps,
        [
            PROBE,
            initialize(),
            Step::Reopen,
            initialize(),
            Step::Connected
        ]
    );
}

#[test]
fn a_slow_stateless_process_is_probed_again() {
    let script = [Report::default(), offering(NEWEST), ok()];
    let expected = [
        PROBE,
        initialize(),
        Step::Probe { is_expected: true },
        Step::Connected,
    ];
    assert_eq!(steps(PROCESS, |_, count| script[count]), expected);
}

#[test]
fn an_outage_during_the_probe_does_not_settle_the_era() {
    let steps = steps(HTTP, |_, count| {
        if count == 0 {
            failed(Symptoms::http(502))
        } else {
            ok()
        }
    });
    assert_eq!(
        steps,
        [PROBE, initialize(), Step::Reopen, PROBE, Step::Connected]
    );
}

#[test]
fn a_server_that_always_fails_the_probe_still_connects() {
    let steps = steps(HTTP, |step, _| {
        if step == PROBE {
            failed(Symptoms::http(502))
        } else {
            ok()
        }
    });
    assert_eq!(steps[3..], [PROBE, initialize(), Step::Connected]);
}

#[test]
fn an_outage_is_reported_without_trying_http_sse() {
    assert_eq!(
        steps(HTTP, |_, _| failed(Symptoms::http(503))),
        [PROBE, initialize(), Step::Fail(Blame::Initialize)]
    );
}

#[test]
fn a_401_for_the_probe_alone_is_passed_over_and_nobody_signs_in_twice() {
    let unauthorized = failed(Symptoms::http(401));
    let open = steps(
        HTTP,
        |step, _| if step == PROBE { unauthorized } else { ok() },
    );
    assert!(matches!(
        open[1..],
        [
            Step::Initialize(Greeting {
                may_sign_in: false,
                ..
            }),
            Step::Connected
        ]
    ));
    assert_eq!(
        steps(HTTP, |_, _| unauthorized)[2],
        Step::Fail(Blame::Probe)
    );
}

#[test]
fn a_refused_greeting_is_tried_in_older_revisions() {
    let steps = steps(HTTP, |step, _| match step {
        Step::Initialize(greeting) if greeting.version <= Version::March2025 => ok(),
        _ => failed(Symptoms::http(400)),
    });
    assert_eq!(
        steps[2..],
        [
            greet(Version::June2025, true),
            greet(Version::March2025, true),
            Step::Connected
        ]
    );
}

#[test]
fn a_pinned_revision_is_never_left() {
    let pinned = |version| Circumstances {
        pinned: Some(version),
        ..PROCESS
    };
    let refused = |_, _| failed(Symptoms::rpc(code::INTERNAL));
    let version = Version::June2025;
    assert_eq!(
        steps(pinned(version), refused),
        [
            greet(version, false),
            greet(version, true),
            Step::Fail(Blame::Initialize)
        ]
    );
    assert_eq!(
        steps(pinned(NEWEST), refused)[1],
        Step::Fail(Blame::NotStateless)
    );
}

#[test]
fn a_server_that_takes_no_post_is_tried_as_http_sse() {
    let steps = steps(HTTP, |_, count| {
        if count < 2 {
            failed(Symptoms::http(405))
        } else {
            ok()
        }
    });
    assert_eq!(
        steps,
        [
            PROBE,
            initialize(),
            Step::OpenHttpSse,
            initialize(),
            Step::Connected
        ]
    );
}

#[test]
fn so_is_one_whose_gateway_wants_credentials_for_the_probe() {
    let script = [
        failed(Symptoms::http(401)),
        failed(Symptoms::http(405)),
        ok(),
        ok(),
    ];
    assert_eq!(
        steps(HTTP, |_, count| script[count]).pop(),
        Some(Step::Connected)
    );
}

#[test]
fn a_wrong_path_is_blamed_on_the_post() {
    assert_eq!(
        steps(HTTP, |_, _| failed(Symptoms::http(404))).pop(),
        Some(Step::Fail(Blame::Initialize))
    );
}

#[test]
fn it_ends_whatever_a_server_answers() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut answers = vec![
        ok(),
        Report::default(),
        unknown_method(),
        failed(Symptoms::rpc(code::INTERNAL)),
    ];
    answers.extend([400, 401, 404, 500, 502].map(|status| failed(Symptoms::http(status))));
    answers.extend(Version::ALL.map(offering));
    for _ in 0..20_000 {
        let pinned = random.choice(Version::ALL).filter(|_| random.bool());
        let circumstances = Circumstances {
            pinned,
            prefers_sessions: random.bool(),
            can_reopen: random.bool(),
            can_try_http_sse: random.bool(),
        };
        let steps = steps(circumstances, |_, _| Report {
            is_link_lost: random.u8(..8) == 0,
            ..answers[random.usize(..answers.len())]
        });
        let leaves_pin = |step: &Step| matches!(step, Step::Initialize(greeting) if pinned.is_some_and(|pin| pin != greeting.version));
        assert!(!steps.iter().any(leaves_pin), "{steps:?}");
    }
}
