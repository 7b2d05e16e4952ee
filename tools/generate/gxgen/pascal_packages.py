"""Writes the Lazarus and Delphi packages, which must each name every unit."""

from collections.abc import Sequence

from .text import NOTICE, lines

_LAZARUS_HEAD = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<!-- {NOTICE} -->
<CONFIG>
  <!-- Lazarus writes a unit named after this file, so calling it gx.lpk would hide the unit Gx. -->
  <Package Version="4">
    <Name Value="GxRuntime"/>
    <Type Value="RunTimeOnly"/>
    <Description Value="Runs CUDA kernels from Pascal."/>
    <License Value="MIT"/>
    <Version Minor="1"/>
    <CompilerOptions>
      <Version Value="11"/>
      <SearchPaths>
        <IncludeFiles Value="src"/>
        <OtherUnitFiles Value="src"/>
        <UnitOutputDirectory Value="lib/$(TargetCPU)-$(TargetOS)"/>
      </SearchPaths>
    </CompilerOptions>"""

_LAZARUS_TAIL = """\
    </Files>
    <RequiredPkgs Count="1">
      <Item1><PackageName Value="FCL"/></Item1>
    </RequiredPkgs>
    <UsageOptions>
      <UnitPath Value="$(PkgOutDir)"/>
    </UsageOptions>
  </Package>
</CONFIG>
"""

_DELPHI_HEAD = f"""\
// {NOTICE}
package GxRuntime;

{{$DESCRIPTION 'Runs CUDA kernels from Pascal.'}}
{{$IMPLICITBUILD OFF}}
{{$RUNONLY}}

requires
  rtl;

contains"""


def for_lazarus(units: Sequence[str]) -> str:
    items = [
        f'      <Item{number}><Filename Value="src/{unit}.pas"/>'
        f'<UnitName Value="{unit}"/></Item{number}>'
        for number, unit in enumerate(units, 1)
    ]
    return lines([_LAZARUS_HEAD, f'    <Files Count="{len(units)}">', *items, _LAZARUS_TAIL])


def for_delphi(units: Sequence[str]) -> str:
    items = ",\n".join(f"  {unit} in 'src\\{unit}.pas'" for unit in units)
    return lines([_DELPHI_HEAD, f"{items};", "", "end.\n"])
