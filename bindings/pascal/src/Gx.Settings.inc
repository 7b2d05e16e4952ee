{$IFDEF FPC}
  {$MODE DELPHI}
  {$WARN 4046 OFF} // Free Pascal's own TDictionary constructs abstract classes.
  {$WARN 5093 OFF} // It takes filling a managed result, as with SetLength, for reading it.
{$ENDIF}
{$ALIGN 8}
{$POINTERMATH ON}
{$SCOPEDENUMS ON}
