import httpx
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families

from habitude_protos.invite import Invite
from habitude_protos.protocol import VERSIONS
from habitude_server import keys
from habitude_server.dashboard.app import VIEWS, dashboard
from habitude_server.logins import make_token
from tests.browsing import DESK, PHONE, overflows
from tests.server.dashboards import confirm, visit
from tests.servers import Caller, descriptor, eventually, refusal, teacher

MARKUP = "<img src=x onerror=alert(1)> & co"


def test_an_operators_day(page, site):
    async def joined(line):
        caller = site.server.caller()
        reply = await caller.Join(secret=Invite.parse(line).secret, versions=VERSIONS, release="1.2<b>")
        return Caller(caller.channel, reply.member, reply.token)

    page.set_viewport_size(DESK)
    page.goto(f"{site.address}/login#{site.token}")
    expect(page.get_by_text("Nobody has joined yet")).to_be_visible()

    visit(page, "Invites")
    page.get_by_label("Labels").fill(f"{MARKUP}\n\nLoft\nShed\n")
    page.get_by_role("button", name="Make invites").click()
    expect(page.get_by_label("New invites")).to_contain_text("Shed")
    lines = page.get_by_label("New invites").inner_text().splitlines()
    confirm(page.get_by_role("row", name="Shed"), page, "Void")
    expect(page.get_by_role("row", name="Shed")).to_have_count(0)
    site.do(lambda: refusal(joined(lines[2])))
    tutor, student = site.do(lambda: joined(lines[0])), site.do(lambda: joined(lines[1]))

    visit(page, "Members")
    expect(page.get_by_role("row", name=MARKUP).get_by_role("cell").nth(2)).to_have_text("1.2")
    site.do(lambda: tutor.Share(teacher=teacher()))
    site.do(lambda: student.offered(descriptor(garage="fan fan heater")))
    site.do(lambda: student.ReportOutcome(teacher=tutor.id, helped=False))
    site.do(lambda: site.watch.tally.save(site.store))

    visit(page, "Gaps")
    expect(page.get_by_role("cell")).to_have_text(["whole home", "fan, heater", "1"])
    visit(page, "Outcomes")
    confirm(page.get_by_role("region", name="Most doubted").get_by_role("row", name="0 of 1"), page, "Ban")
    expect(page.get_by_text("banned", exact=True)).to_be_visible()
    assert site.do(student.offered) == []

    visit(page, "Teachers")
    page.get_by_role("button", name="Unban").click()
    expect(page.get_by_text("banned", exact=True)).to_have_count(0)
    page.get_by_label("Least skill").fill("85")
    confirm(page, page, "Set the bar")
    expect(page.get_by_text("below the bar", exact=True)).to_be_visible()
    expect(page.get_by_label("Least skill")).to_have_value("85")

    for size in (PHONE, DESK):
        page.set_viewport_size(size)
        for view in VIEWS:
            assert page.goto(site.address + view.LINK.path).ok
            assert not overflows(page), view
            assert page.locator("main img").count() == 0

    visit(page, "Members")
    page.get_by_role("searchbox").fill("loft")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row")).to_have_count(2)
    confirm(page, page, "Revoke")
    expect(page.get_by_text("No member matches")).to_be_visible()
    site.do(lambda: refusal(student.offered()))

    visit(page, "Audit trail")
    done = ["revoke", "set policy", "unban", "ban", "void invite", "invite", "make token"]
    expect(page.locator("td:nth-child(3)")).to_have_text(done)


def get(site, path, token):
    return httpx.get(site.address + path, headers={"authorization": f"Bearer {token}"}, timeout=120)


def test_every_route_needs_an_operators_token(site):
    for_metrics = site.do(lambda: make_token(site.store, "tester", metrics_only=True))
    member = site.do(site.server.member)
    site.do(lambda: make_token(site.store, "tester", replacing=True))
    routes = dashboard(site.store, site.watch).openapi()["paths"]
    assert "/members/{member}" in routes
    with httpx.Client(base_url=site.address, timeout=120) as client:
        for path, methods in routes.items():
            for method in methods:
                for token, status in (("x", 401), (member.token, 401), (site.token, 401), (for_metrics, 403)):
                    reply = client.request(method, path, headers={"authorization": f"Bearer {token}"})
                    assert reply.status_code == (200 if (path, status) == ("/metrics", 403) else status), path


def test_long_lists_come_by_the_page(site):
    member = site.do(site.server.member)
    record = site.do(lambda: site.store.get(keys.MEMBER + member.id))
    site.do(lambda: site.store.commit({f"{keys.MEMBER}x{n:03}": record for n in range(150)}))
    first = get(site, "/members", site.token).text
    assert (first.count("<tr id="), "start=x099" in first) == (100, True)
    assert get(site, "/members?start=x099", site.token).text.count("<tr id=") == 51


def test_metrics_count_calls_and_outlive_the_store(site):
    def scraped():
        families = text_string_to_metric_families(get(site, "/metrics", site.token).text)
        return {(each.name, *each.labels.values()): each.value for one in families for each in one.samples}

    tutor, student = site.do(site.server.teaching), site.do(site.server.member)
    site.do(student.offered)
    site.do(tutor.offered)
    site.do(lambda: refusal(site.server.caller().offered()))
    site.do(lambda: student.ReportOutcome(teacher=tutor.id, helped=True))
    expected = {
        ("habitude_calls_total", "FindTeachers", "OK"): 2,
        ("habitude_calls_total", "FindTeachers", "UNAUTHENTICATED"): 1,
        ("habitude_call_seconds_count", "FindTeachers"): 3,
        ("habitude_unmet_requests_total",): 1,
        ("habitude_outcomes_total", "helped"): 1,
        ("habitude_teachers",): 1,
        ("habitude_members",): 2,
        ("habitude_store_up",): 1,
    }
    assert scraped().items() >= expected.items()
    site.do(lambda: site.store.commit({keys.FORMAT: None}))
    site.do(lambda: eventually(site.server.is_ailing))
    assert scraped()["habitude_store_up",] == 0
