import re
import subprocess

import pytest

import ordergate
from servers import Site


def test_gateway_is_verified(tmp_path):
    certificate, key = tmp_path / "gateway.pem", tmp_path / "gateway.key"
    request = "req -x509 -newkey ed25519 -noenc -subj /CN=gateway -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True)
    with Site(tmp_path, "tls.listen=127.0.0.1:0", f"tls.certificate={certificate}", f"tls.key={key}"):
        address = "tls:" + re.search(r"TLS on (\S+)", (tmp_path / "gateway.out").read_text())[1]
        with ordergate.Client(address, "demo", "demo", ca=certificate) as gateway:
            assert gateway.buy("TXFA7", qty=2, price="23000", account=10).wait().state == "working"
        with pytest.raises(ordergate.LinkDown, match="not accepted: self-signed certificate"):
            ordergate.Client(address, "demo", "demo")
        with pytest.raises(ordergate.LinkDown, match=r"absent\.pem: No such file"):
            ordergate.Client(address, "demo", "demo", ca="absent.pem")
