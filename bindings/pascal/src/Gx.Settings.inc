// A project's options reach every unit that does not set its own. Range and overflow checks are
// left to the project: the units work either way.
{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$ALIGN 8}
{$BOOLEVAL OFF}
{$EXTENDEDSYNTAX ON}
{$LONGSTRINGS ON}
{$MINENUMSIZE 1}
{$POINTERMATH ON}
{$SCOPEDENUMS ON}
{$TYPEDADDRESS OFF}
