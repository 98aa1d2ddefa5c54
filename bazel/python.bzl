"""Installs python/environment.yml and gives its parts labels. Only //python needs them."""

_BUILD = """\
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["python"])

cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob(["include/**", "nanobind/include/**", "nanobind/ext/**"]),
    textual_hdrs = glob(["nanobind/src/*"]),
    copts = ["-fno-strict-aliasing", "-w"],
    # The stable ABI: a module runs in any Python from 3.12 on.
    defines = ["Py_LIMITED_API=0x030C0000"],
    includes = ["include", "nanobind/include", "nanobind/ext/robin_map/include"],
    linkstatic = True,
)

cc_library(name = "xla_ffi", hdrs = glob(["xla/**"]), includes = ["xla"])
"""

def _python_environment_impl(ctx):
    spec = Label("//python:environment.yml")
    ctx.watch(spec)
    result = ctx.execute([ctx.path(Label("//:tools/conda_env")), ctx.path(spec)], timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    prefix = result.stdout.strip()
    packages = prefix + "/lib/python3.12/site-packages"
    ctx.symlink(prefix + "/bin/python", "python")
    ctx.symlink(prefix + "/include/python3.12", "include")
    ctx.symlink(packages + "/nanobind", "nanobind")
    ctx.symlink(packages + "/jaxlib/include", "xla")
    ctx.file("BUILD.bazel", _BUILD)

python_environment = repository_rule(
    implementation = _python_environment_impl,
    environ = ["NDFFT_CACHE", "XDG_CACHE_HOME"],
)
