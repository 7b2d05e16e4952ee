// Free Pascal's own TDictionary sets this off. The switch is lost if it comes before a uses clause.
{$IFDEF FPC}{$WARN 4046 OFF}{$ENDIF}
