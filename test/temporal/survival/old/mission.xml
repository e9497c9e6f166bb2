<root BTCPP_format="4">
  <BehaviorTree ID="Mission">
    <Saga>
      <Reserve/> <UndoReserve/>
      <WaitUntil><ScriptCondition code="go"/></WaitUntil> <AlwaysSuccess/>
      <Charge/> <UndoCharge/>
      <Ship/> <UndoShip/>
    </Saga>
  </BehaviorTree>
</root>
